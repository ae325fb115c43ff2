# The audit target, and timing of units.
function(_instgen_audit_add)
endfunction()
