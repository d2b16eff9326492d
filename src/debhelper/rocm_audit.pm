# The dh add-on behind "Build-Depends: dh-sequence-rocm-audit".
use strict;
use warnings;
use Cwd qw(getcwd);
use Debian::Debhelper::Dh_Lib;
use File::Path qw(make_path);

insert_before('dh_gencontrol', 'dh_rocm_audit');
# A sequence holds each name once, so the second run goes by another name.
insert_before('dh_builddeb', 'dh_rocm_audit_check');

# The audit has to know how the build calls rocm-target-arch, so a script that notes each call goes before it in PATH.
# dh_clean removes the script and its notes. A dh that runs below another one inherits the variables.
my ($tool) = grep { -x } map { "$_/rocm-target-arch" } split /:/, $ENV{PATH};
my $directory = getcwd() . '/debian/.debhelper/rocm-audit';
if ($tool && !$ENV{DH_ROCM_AUDIT_TOOL} && !$dh{NO_ACT} && $directory !~ /:/) {
    my ($script, $calls) = ("$directory/rocm-target-arch", "$directory/calls");
    # A build that goes on without cleaning, after the rules were changed, may no longer make those calls.
    unlink $calls if -e $calls && -M 'debian/rules' < -M $calls;
    make_path($directory);
    open my $file, '>', $script or error("cannot write $script: $!");
    print {$file} <<'END';
#!/bin/sh
"$DH_ROCM_AUDIT_TOOL" "$@" || exit
[ -n "$DH_ROCM_AUDIT_CALLS" ] && [ -d "${DH_ROCM_AUDIT_CALLS%/*}" ] || exit 0
printf '%s\t%s\n' "$ROCM_TARGET_ARCH_FIXED" "$(printf %s "$*" | tr '\n' ' ')" >> "$DH_ROCM_AUDIT_CALLS"
END
    close $file and chmod 0755, $script or error("cannot write $script: $!");
    @ENV{qw(PATH DH_ROCM_AUDIT_TOOL DH_ROCM_AUDIT_CALLS)} = ("$directory:$ENV{PATH}", $tool, $calls);
}

1;
