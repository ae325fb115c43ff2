# File names are relative to this folder.
set(instgen_format 1)
set(instgen_outputs{{#outputs}}
  {{text}}{{/outputs}})
set(instgen_host_sources{{#host_sources}} {{text}}{{/host_sources}})
set(instgen_needs{{#needs}} {{text}}{{/needs}})
{{#watch_headers}}
set(instgen_watch_headers TRUE) # a header edit can change the rows and fail no assertion
{{/watch_headers}}
{{#forced_include}}
set(instgen_forced_include TRUE) # a flag includes a header before the unit's first line
{{/forced_include}}
{{#build_architectures}}
set(instgen_architectures {{build_architectures}})
{{/build_architectures}}
set(instgen_isolate {{#isolate}}TRUE{{/isolate}}{{^isolate}}FALSE{{/isolate}}) # whether the units must keep their own inline functions
set(instgen_host_code {{#has_host_code}}TRUE{{/has_host_code}}{{^has_host_code}}FALSE{{/has_host_code}})
set(instgen_code_key {{code_key}})
set(instgen_unit_memory_mib {{unit_memory_mib}})
set(instgen_groups{{#groups}} {{number}}{{/groups}})
{{#groups}}
set(instgen_group_{{number}}_units{{#units}}
  {{text}}{{/units}})
set(instgen_group_{{number}}_flags{{#flags}} {{text}}{{/flags}})
set(instgen_group_{{number}}_architectures{{#architectures}} {{text}}{{/architectures}})
{{/groups}}
