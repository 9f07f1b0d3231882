// The first process of a job on Windows. It joins the Job Object before the command exists, so
// no child can start outside it.
import spawn from 'cross-spawn';
import { JOB_MARKER } from '../../os/environment.js';
import { joinJobObject } from '../../os/job-objects.js';

joinJobObject(process.env[JOB_MARKER] ?? '');
// Ctrl-C is for the command, which shares this console.
process.on('SIGINT', () => {});

const [program = '', ...args] = process.argv.slice(2);
// Unlike Node's spawn, cross-spawn starts a script such as npm.cmd with its arguments intact.
spawn(program, args, { stdio: 'inherit' })
  .on('exit', (exitCode) => process.exit(exitCode ?? 1))
  .on('error', (error) => {
    console.error(error.message);
    process.exit(1);
  });
