# Keeps the verdicts of prune_static_asserts fresh. A unit can assert a size, but not that a row still
# fails to compile, so for such a spec a header edit configures again.

# Has the generator list the headers that it read, if the spec prunes. Extends the caller's `options`.
function(_instgen_prune_options)
  _instgen_generator_run(info "${title}" "info;${arg_SPEC}")
  string(JSON prunes GET "${info}" prune_static_asserts)
  if(prunes)
    list(APPEND options --depfile "${output_dir}.headers.d")
  else()
    file(REMOVE "${output_dir}.headers.d")
  endif()
  return(PROPAGATE options)
endfunction()

# Makes configure depend on those headers. Each has a line of its own that ends in a colon.
function(_instgen_prune_add)
  if(NOT EXISTS "${output_dir}.headers.d")
    return()
  endif()
  file(STRINGS "${output_dir}.headers.d" headers REGEX ":$" ENCODING UTF-8)
  list(TRANSFORM headers REPLACE ":$" "")
  list(TRANSFORM headers REPLACE "\\\\([ #:])" "\\1")
  list(TRANSFORM headers REPLACE "\\$\\$" "$")
  _instgen_configure_depends(${headers})
endfunction()
