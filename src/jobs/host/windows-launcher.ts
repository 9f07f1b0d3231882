// The first process of a job on Windows. It joins the Job Object before the command exists, so
// no child can start outside it.
import { execa } from 'execa';
import { JOB_MARKER } from '../../os/environment.js';
import { joinJobObject } from '../../os/job-objects.js';

joinJobObject(process.env[JOB_MARKER] ?? '');
// Ctrl-C is for the command, which shares this console.
process.on('SIGINT', () => {});

const [program = '', ...args] = process.argv.slice(2);
// Unlike Node's own spawn, execa can start a script such as npm.cmd with its arguments intact.
const result = await execa(program, args, { stdio: 'inherit', reject: false, windowsHide: false });
if (result.exitCode === undefined) console.error(result.shortMessage);
process.exit(result.exitCode ?? 1);
