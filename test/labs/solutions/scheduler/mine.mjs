export default (ready) => ready.find((wave) => wave.mnemonic !== 'v_add_f32') ?? ready[0];
