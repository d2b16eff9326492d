# The dh add-on behind "Build-Depends: dh-sequence-rocm-audit".
use strict;
use warnings;
use Debian::Debhelper::Dh_Lib;

insert_before('dh_gencontrol', 'dh_rocm_audit');
# A sequence holds each name once, so the second run goes by another name.
insert_before('dh_builddeb', 'dh_rocm_audit_check');

1;
