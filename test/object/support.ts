function u64(...values) {
  return Buffer.from(BigUint64Array.from(values, BigInt).buffer);
}

/** An offload bundle, laid out as clang's ClangOffloadBundler page describes. */
export function bundleOf(objects) {
  const entries = [
    ['host-x86_64-unknown-linux--', Buffer.alloc(0)],
    ...Object.entries(objects).map(([processor, bytes]) => [
      `hipv4-amdgcn-amd-amdhsa--${processor}`,
      bytes,
    ]),
  ];
  let offset = 32 + entries.reduce((sum, [id]) => sum + 24 + id.length, 0);
  const headers = entries.flatMap(([id, { length }]) => {
    offset += length;
    return [u64(offset - length, length, id.length), Buffer.from(id)];
  });
  const magic = Buffer.from('__CLANG_OFFLOAD_BUNDLE__');
  return Buffer.concat([
    magic,
    u64(entries.length),
    ...headers,
    ...entries.map(([, bytes]) => bytes),
  ]);
}
