# Configures again after a header edit that no unit's assertions would notice: a unit cannot assert that
# a pruned row still fails to compile, nor a fact from headers that it does not include.

# Has the generator list the headers that it read. Extends the caller's `options`.
function(_instgen_watch_options)
  _instgen_text_pack(depfile "${output_dir}.headers.d")
  list(APPEND options --depfile "${depfile}")
  return(PROPAGATE options)
endfunction()

# Makes configure depend on those headers, if NAME.cmake asks. Each has a line that ends in a colon.
function(_instgen_watch_add)
  get_property(for_spec TARGET ${target} PROPERTY _INSTGEN_WATCH_${name}) # its own files are listed too
  if(NOT instgen_watch_headers AND NOT for_spec)
    return()
  endif()
  _instgen_text_lines(headers "${output_dir}.headers.d")
  list(FILTER headers INCLUDE REGEX ":$")
  _instgen_text_pack(backslash "\\")
  list(TRANSFORM headers REPLACE ":$" "")
  list(TRANSFORM headers REPLACE "${backslash}([ #:])" "\\1")
  list(TRANSFORM headers REPLACE "\\$\\$" "$")
  _instgen_configure_depends(${headers})
endfunction()
