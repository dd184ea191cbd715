import { describe, expect, it } from 'vitest';
import { findKernel } from '../../isa/load.ts';
import { signatureOf } from '../../isa/object/demangle.ts';
import { load } from '../assembler/support.ts';

/** From llvm-cxxfilt 19. */
const SIGNATURES = {
  _Z5saxpyfPKfPfi: 'saxpy(float, float const*, float*, int)',
  _Z4fillv: 'fill()',
  _ZL6hiddenPdS_: 'hidden(double*, double*)',
  _ZN12_GLOBAL__N_14stepEPf: '(anonymous namespace)::step(float*)',
  _ZN2ns5scaleI7__half2Li3EEEvPT_: 'void ns::scale<__half2, 3>(__half2*)',
  _ZN2ns5scaleI15HIP_vector_typeIfLj4EELi1EEEvPT_:
    'void ns::scale<HIP_vector_type<float, 4u>, 1>(HIP_vector_type<float, 4u>*)',
  _Z4gemmILb1ELm16EDF16_EvPKT1_S2_PS0_:
    'void gemm<true, 16ul, _Float16>(_Float16 const*, _Float16 const*, _Float16*)',
  _ZN1a1b3sumEPNS0_4PairERKS1_: 'a::b::sum(a::b::Pair*, a::b::Pair const&)',
  _Z3dotPDv2_DF16_S0_: 'dot(_Float16 vector[2]*, _Float16 vector[2]*)',
  _Z4packIJifEEvDpT_: 'void pack<int, float>(int, float)',
  _Z4modeIL4Kind2ELin1EEvv: 'void mode<(Kind)2, -1>()',
};

function programOf(...names) {
  const descriptor = (name) =>
    `.amdhsa_kernel ${name}\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel`;
  return load(
    names.map((name) => `.text\n${name}: s_endpgm\n.rodata\n${descriptor(name)}\n`).join(''),
  );
}

it.each(Object.entries(SIGNATURES))('demangles %s', (symbol, signature) => {
  expect(signatureOf(symbol)).toBe(signature.replace(/^void /, ''));
});

describe('finding a kernel', () => {
  const program = programOf(
    '_Z3addPf',
    '_Z3addPi',
    '_ZN2ns5scaleIfEEvPT_',
    '_ZN2ns5scaleIiEEvPT_',
    '_ZN2ns4copyEv',
  );

  it.each([
    ['_Z3addPi', '_Z3addPi'],
    ['add(float *)', '_Z3addPf'],
    ['ns::scale<int>', '_ZN2ns5scaleIiEEvPT_'],
    ['scale<float>', '_ZN2ns5scaleIfEEvPT_'],
    ['copy', '_ZN2ns4copyEv'],
  ])('by %s', (name, symbol) => {
    expect(findKernel(program, name).name).toBe(symbol);
  });

  it.each([
    ['add', 'add(float*); add(int*)'],
    ['scale', 'ns::scale<float>; ns::scale<int>'],
    ['addd', 'did you mean add?'],
    [undefined, 'holds 5 kernels'],
  ])('fails helpfully for %s', (name, help) => {
    expect(() => findKernel(program, name)).toThrow(help);
  });

  it('takes any label at its entry', () => {
    expect(findKernel(load('loop: s_branch loop'), 'loop').name).toBe('test');
  });

  it('works from the stem of a name that is only partly understood', () => {
    expect(findKernel(programOf('_Z5applyIZ4mainEUlfE_EvPfT_'), 'apply').entry).toBe(0);
  });
});
