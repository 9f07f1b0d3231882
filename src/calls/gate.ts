import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../config/settings.js';
import type { Journal } from '../journal/journal.js';
import type { Log } from '../journal/log.js';
import type { Redactor } from '../journal/redactor.js';
import { SECOND } from '../platform/durations.js';
import { Failure, Refusal } from '../platform/failure.js';
import { notify } from '../platform/notify.js';
import {
  type Approval,
  type ApprovalOrigin,
  Approvals,
  type ApprovalState,
  type Binding,
  type NewApproval,
} from '../policy/approvals.js';
import { type Dialect, programName } from '../policy/commands/command.js';
import { Pause } from '../policy/pause.js';
import type { Database } from '../store/database.js';
import { Repeats } from './repeats.js';
import { allPaths, type Call, type Tool } from './tool.js';
import { type CheckedCall, judge } from './verdict.js';

export const APPROVAL_REQUIRED = 'approval_required';

const REPEAT_WAIT_MS = 10 * SECOND;
/** The database is polled because the command line decides from another process. */
const POLL_MS = 100;

interface GateParts {
  settings: Settings;
  database: Database;
  redactor: Redactor;
  journal: Journal;
  log: Log;
}

/** A question that does not come from a tool call, such as a local agent's. */
export interface Question {
  grantId: string;
  tool: string;
  reason: string;
  /** Shown to the owner in full, such as the command and its folder. */
  details: Record<string, unknown>;
}

/** Decides whether a checked call may run, and puts questions to the owner. */
export class Gate {
  readonly approvals: Approvals;
  readonly pause: Pause;
  private readonly dialect: Dialect;
  private readonly repeats: Repeats;
  private readonly approved = new WeakSet<Call>();
  /** Calls that the mode or an `allow` rule spares every question. */
  private readonly trusted = new WeakSet<Call>();
  /** Repeats of approved calls, each with the question that it was spared. */
  private readonly repeating = new WeakMap<Call, string>();

  constructor(private readonly parts: GateParts) {
    this.approvals = new Approvals(parts.database, parts.journal, parts.settings.home);
    this.pause = new Pause(parts.database, parts.journal);
    this.repeats = new Repeats(parts.database);
    this.dialect = dialectOf(parts.settings.SHELL);
  }

  /** False for most reads, which then skip the gate altogether. */
  concerns(tool: Tool, call: Call): boolean {
    const { deny, ask } = call.policy.rules.rules;
    return tool.effect !== 'read' || deny.length > 0 || ask.length > 0;
  }

  /** Holds a repeated call for a moment while its approval is undecided. True if it did. */
  async holdForOwner(checked: CheckedCall): Promise<boolean> {
    const approval = this.findOpen(checked);
    if (approval?.state !== 'waiting') return false;
    await this.waitForDecision(approval.id, AbortSignal.timeout(REPEAT_WAIT_MS));
    return true;
  }

  /** Returns if the call may run now, and otherwise throws. */
  async admit(checked: CheckedCall): Promise<void> {
    const { question, isTrusted } = await judge(checked, this.dialect);
    if (isTrusted) this.trusted.add(checked.call);
    else if (question) {
      if (this.repeatsApprovedCall(checked)) this.repeating.set(checked.call, question);
      else this.requireApproval(checked, question, 'call');
    } else {
      // A step asked last time. Settle that first, or the steps before it would run yet again.
      const earlier = this.findOpen(checked);
      if (earlier?.origin === 'step') this.settle(earlier, checked.call);
    }
  }

  /** Behind `call.ask`. */
  askMidway(checked: CheckedCall, reason: string, inEveryMode = false): void {
    this.pause.refuseIfPaused();
    const { call } = checked;
    if (this.approved.has(call) || (this.trusted.has(call) && !inEveryMode)) return;
    this.requireApproval(checked, reason, 'step');
  }

  /** Behind `call.beforeNewWork`. */
  admitNewWork(checked: CheckedCall): void {
    const question = this.repeating.get(checked.call);
    if (question) this.requireApproval(checked, question, 'call');
  }

  /** Puts a question to the owner. Follow it with `waitForDecision`. */
  request({ details, ...question }: Question): Approval {
    const unbound = { fingerprint: '', paths: [] };
    const approval = this.create({ ...question, ...unbound, origin: 'agent' }, details);
    const { grantId, client, tool, reason, id } = approval;
    this.parts.journal.record(
      { kind: 'call', tool, grantId, client, arguments: details },
      { outcome: 'waiting', detail: `approval_id=${id} ${reason}` },
    );
    return approval;
  }

  /** The state once the owner has decided or the approval has expired; `waiting` if aborted first. */
  async waitForDecision(id: string, signal: AbortSignal): Promise<ApprovalState> {
    while (!signal.aborted) {
      const { state } = this.approvals.get(id);
      if (state !== 'waiting') return state;
      await sleep(POLL_MS);
    }
    return 'waiting';
  }

  /** Where the owner decides: from anywhere with GitHub sign-in, else on this computer. */
  linkTo(id: string): string {
    const { GITHUB_CLIENT_ID, issuer, adminUrl } = this.parts.settings;
    return `${GITHUB_CLIENT_ID ? issuer : `${adminUrl}/dashboard`}/approvals/${id}`;
  }

  private requireApproval(checked: CheckedCall, reason: string, origin: ApprovalOrigin): void {
    const { input, call } = checked;
    const binding = bindingOf(checked);
    const { command } = binding;
    // Terminal input may finish a line that earlier calls began.
    const given = input as Record<string, unknown>;
    const isImplied = typeof command === 'string' && !Object.values(given).includes(command);
    const approval =
      this.approvals.findOpen(binding) ??
      this.create({ ...binding, reason, origin }, isImplied ? { command, ...given } : given);
    this.settle(approval, call);
  }

  private settle(approval: Approval, call: Call): void {
    const { id, state, reason, origin } = approval;
    if (state === 'approved' && this.approvals.spend(approval)) {
      this.approved.add(call);
      return;
    }
    if (state !== 'waiting') {
      throw new Refusal(
        'approval_denied',
        'The owner denied this call. Do not repeat it or work around it; ask them what they want instead.',
        { approval_id: id },
      );
    }
    const effect = origin === 'step' ? 'That step has not run.' : 'Nothing has run.';
    throw new Failure(
      APPROVAL_REQUIRED,
      `This needs the owner's approval. ${reason} ${effect}\nAsk the owner to decide at ${this.linkTo(id)} or with "gatehouse approve ${id}". Then repeat exactly this call.`,
      { approval_id: id },
    );
  }

  /** A client that lost the reply to an approved call repeats its `request_id`, to run nothing. */
  private repeatsApprovedCall(checked: CheckedCall): boolean {
    return (
      this.repeats.handleOf(checked.call.fingerprint()) !== undefined &&
      this.approvals.wasSpent(bindingOf(checked))
    );
  }

  private findOpen(checked: CheckedCall): Approval | undefined {
    if (!this.approvals.anyOpen(checked.call.caller.grant.id, checked.tool.name)) return undefined;
    return this.approvals.findOpen(bindingOf(checked));
  }

  private create(request: Omit<NewApproval, 'arguments'>, details: object): Approval {
    const { redactor, log } = this.parts;
    const approval = this.approvals.create({
      ...request,
      reason: redactor.summarizeText(request.reason, 1000),
      // Redacting by pattern could hide a part of the command from the owner.
      arguments: redactor.maskOwn(JSON.stringify(details)),
    });
    log.info({ link: this.linkTo(approval.id) }, 'A call waits for approval');
    const body = `${approval.client} wants to use ${approval.tool}. ${approval.reason}`;
    void notify('Gatehouse needs your approval', body);
    return approval;
  }
}

function bindingOf({ tool, input, call }: CheckedCall): Binding {
  return {
    grantId: call.caller.grant.id,
    tool: tool.name,
    fingerprint: call.fingerprint(),
    paths: allPaths(call).map(({ absolute }) => absolute),
    command: tool.command?.(input, call),
  };
}

function dialectOf(shell: string | undefined): Dialect {
  if (!shell) return process.platform === 'win32' ? 'powershell' : 'bash';
  return /^(pwsh|powershell)$/.test(programName(shell)) ? 'powershell' : 'bash';
}
