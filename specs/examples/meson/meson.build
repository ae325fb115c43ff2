# Builds ../host with Meson, which must know the generated files' names beforehand.
project('meson_example', 'c', 'cpp', default_options: ['cpp_std=c++17'])

name = 'vector_distance'
units = [name + '_u000.cpp', name + '_u001.cpp', name + '_u002.cpp', name + '_u003.cpp']

# The depfile adds the headers that decided the rows. A CUDA spec's units end in .cu, and it needs --arch.
generated = custom_target(name,
  input: '../host' / name + '.json',
  output: [name + '.sources', name + '.h', name + '_runtime.h', name + '_table.c'] + units,
  depfile: name + '.d',
  command: [find_program('instgen'), 'generate', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@',
            '--exact-units', units.length().to_string(), '--std', get_option('cpp_std')])

executable('meson_example', '../host/main.c', generated,
  include_directories: '../host',
  gnu_symbol_visibility: 'hidden')
