{{#twins}}
{{#aliases}}
{{text}}
{{/aliases}}
extern "C" __device__ void {{name}}(void **out) {
    *out++ = (void *)({{address}});
{{#members}}
    *out++ = (void *)&{{text}};
{{/members}}
}
{{/twins}}
