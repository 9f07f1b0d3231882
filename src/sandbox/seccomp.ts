import { constants } from 'node:os';

/** Each processor's audit number, and the numbers of the system calls that are filtered. */
const PROCESSORS: Record<string, { audit: number; ioctl: number; socket: number; keys: number[] }> =
  {
    x64: { audit: 0xc000003e, ioctl: 16, socket: 41, keys: [248, 249, 250] },
    arm64: { audit: 0xc00000b7, ioctl: 29, socket: 198, keys: [217, 218, 219] },
  };
/** io_uring opens sockets without the system call. */
const IO_URING_SETUP = 425;
const FIRST_X32_CALL = 0x40000000;
/** TIOCSTI and TIOCLINUX, which type into a terminal. */
const TYPING = [0x5412, 0x541c];
/** Unix, IPv4, IPv6 and netlink. Others, such as vsock, ignore the network namespace. */
const SOCKET_FAMILIES = [1, 2, 10, 16];

const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
const OFFSET = { call: 0, processor: 4, firstArgument: 16, secondArgument: 24 };

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const load = (offset: number): Instruction => [LOAD, 0, 0, offset];
const allow: Instruction = [RETURN, 0, 0, 0x7fff0000];
const fail = (errno: number): Instruction => [RETURN, 0, 0, 0x50000 | errno];
const when = (value: number, ...then: Instruction[]): Instruction[] => [
  [IF_EQUAL, 0, then.length, value],
  ...then,
];

/** The filter, in classic BPF, for the ways out that namespaces leave, such as the kernel's keys. */
export function seccompFilter(): Buffer {
  const processor = PROCESSORS[process.arch];
  if (!processor) throw new Error(`the sandbox does not support ${process.arch} processors`);
  const { ENOSYS, EPERM, EAFNOSUPPORT } = constants.errno;
  const program: Instruction[] = [
    load(OFFSET.processor),
    [IF_EQUAL, 1, 0, processor.audit],
    fail(ENOSYS),
    load(OFFSET.call),
    [IF_AT_LEAST, 0, 1, FIRST_X32_CALL],
    fail(ENOSYS),
    ...[IO_URING_SETUP, ...processor.keys].flatMap((call) => when(call, fail(ENOSYS))),
    ...when(
      processor.ioctl,
      load(OFFSET.secondArgument),
      ...TYPING.flatMap((request) => when(request, fail(EPERM))),
      allow,
    ),
    ...when(
      processor.socket,
      load(OFFSET.firstArgument),
      ...SOCKET_FAMILIES.flatMap((family) => when(family, allow)),
      fail(EAFNOSUPPORT),
    ),
    allow,
  ];
  const words = program.flatMap(([code, ifTrue, ifFalse, operand]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    operand,
  ]);
  return Buffer.from(Uint32Array.from(words).buffer);
}
