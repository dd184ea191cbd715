export default (ready, { last }) => ready.find((wave) => wave.id === last?.id) ?? ready[0];
