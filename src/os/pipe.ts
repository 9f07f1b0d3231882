import koffi from 'koffi';

const UV_NONBLOCK_PIPE = 0x40;

const uvPipe = koffi.load(null).func('int uv_pipe(_Out_ int *ends, int readFlags, int writeFlags)');

/**
 * A real pipe, from the libuv inside Node. What Node itself gives a child is a socket for each
 * stream, which loses the order between stdout and stderr and cannot be opened as `/dev/stderr`.
 */
export function openPipe(): { readEnd: number; writeEnd: number } {
  const ends: [number, number] = [-1, -1];
  const status = uvPipe(ends, UV_NONBLOCK_PIPE, 0) as number;
  if (status !== 0) throw new Error(`A pipe could not be opened (libuv error ${status}).`);
  return { readEnd: ends[0], writeEnd: ends[1] };
}
