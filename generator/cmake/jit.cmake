# Run-time compilation.
function(_instgen_jit_options)
endfunction()

function(_instgen_jit_add)
endfunction()
