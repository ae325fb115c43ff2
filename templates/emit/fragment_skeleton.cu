{{#aliases}}
{{text}}
{{/aliases}}
{{text}}
extern "C" __device__ void instgen_skeleton() { (void)({{address}}); }
