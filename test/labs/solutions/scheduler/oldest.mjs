export default (ready) => ready[0];
