# The dh add-on behind "Build-Depends: dh-sequence-rocm-audit".
use strict;
use warnings;
use Cwd qw(getcwd);
use Debian::Debhelper::Dh_Lib;
use Dpkg::File qw(file_slurp);
use File::Path qw(make_path);

insert_before('dh_gencontrol', 'dh_rocm_audit');
# A sequence holds each name once, so the second run goes by another name.
insert_before('dh_builddeb', 'dh_rocm_audit_check');

# A build that fails early leaves nothing else by which "rocm-audit check" could tell that the last .changes is stale.
if (!$dh{NO_ACT}) {
    make_path('debian/.debhelper');
    open my $mark, '>', 'debian/.debhelper/rocm-audit-started' or error("cannot write in debian/.debhelper: $!");
    close $mark;
}

my $NOTES = 'debian/.debhelper/rocm-audit';
my $directory = getcwd() . "/$NOTES";
my @path = split /:/, $ENV{PATH};
my ($tool) = grep { -x } map { "$_/rocm-target-arch" } grep { m{^/} && !/\Q$NOTES\E$/ } @path;
my $is_below_another_dh = grep { $_ eq $directory } @path;
if ($tool && !$is_below_another_dh && !$dh{NO_ACT} && $directory !~ /:/) {
    make_path($directory);
    forget_earlier_build();
    note_calls();
}

# The notes hold only while dh goes on from a finished compilation, under the same rules and the same variable.
sub forget_earlier_build {
    my $settings = join ' ', (stat 'debian/rules')[9], $ENV{ROCM_TARGET_ARCH_FIXED} // '';
    my $are_unchanged = -e "$directory/settings" && file_slurp("$directory/settings") eq $settings;
    unlink "$directory/calls" if !$are_unchanged || !-e 'debian/debhelper-build-stamp';
    write_file('settings', 0644, $settings);
    return;
}

# The audit has to know how the build calls rocm-target-arch, so a script that notes each call goes before it in PATH.
# It needs no variable, since a build system may clear its environment. dh_clean removes it together with its notes.
sub note_calls {
    my $quoted = $tool =~ s/'/'\\''/gr;
    write_file('rocm-target-arch', 0755, "#!/bin/sh\ntool='$quoted'\n" . <<'END');
"$tool" "$@" || exit
one_line() { printf %s "$*" | tr '\t\n' '  '; }
printf '%s\t%s\n' "$(one_line "$ROCM_TARGET_ARCH_FIXED")" "$(one_line "$@")" >> "${0%/*}/calls"
END
    $ENV{PATH} = "$directory:$ENV{PATH}";
    return;
}

sub write_file {
    my ($name, $mode, $text) = @_;
    open my $file, '>', "$directory/$name" or error("cannot write $NOTES/$name: $!");
    print {$file} $text;
    close $file and chmod $mode, "$directory/$name" or error("cannot write $NOTES/$name: $!");
    return;
}

1;
