import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../config/settings.js';
import type { Journal } from '../journal/journal.js';
import type { Log } from '../journal/log.js';
import type { Redactor } from '../journal/redactor.js';
import { Failure, Refusal } from '../lib/failure.js';
import { notify } from '../os/notify.js';
import type { Policy } from '../policy/policy-file.js';
import { type Action, type Clearance, ROUTINE } from './action.js';
import {
  type Approval,
  type ApprovalOrigin,
  Approvals,
  type ApprovalState,
  type Binding,
  type NewApproval,
} from './store.js';
import { type Dialect, programName } from '../policy/commands/command.js';
import { Pause } from './pause.js';
import type { Database } from '../store/database.js';
import { IdempotencyKeys } from './idempotency-keys.js';
import { verdictOn } from './verdict.js';

export const APPROVAL_REQUIRED = 'approval_required';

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
  private readonly idempotency: IdempotencyKeys;

  constructor(private readonly parts: GateParts) {
    this.approvals = new Approvals(parts.database, parts.journal, parts.settings.home);
    this.pause = new Pause(parts.database, parts.journal);
    this.idempotency = new IdempotencyKeys(parts.database);
    this.dialect = dialectOf(parts.settings.SHELL);
  }

  /** Holds a repeated call for a moment while its approval is undecided. True if it did. */
  async holdForOwner(action: Action): Promise<boolean> {
    const approval = this.findOpen(action);
    if (approval?.state !== 'waiting') return false;
    await this.waitForDecision(
      approval.id,
      AbortSignal.timeout(this.parts.settings.limits.repeatWaitMs),
    );
    return true;
  }

  /** Why the call may run now. Throws if it may not. */
  async admit(action: Action): Promise<Clearance> {
    const { question, isTrusted } = await verdictOn(action, this.dialect);
    if (isTrusted) return { kind: 'trusted' };
    if (question) {
      if (this.repeatsApprovedCall(action)) return { kind: 'repeat', question };
      return this.requireApproval(action, question, 'call');
    }
    // A step asked last time. Settle that first, or the steps before it would run yet again.
    const earlier = this.findOpen(action);
    return earlier?.origin === 'step' ? this.settle(earlier) : ROUTINE;
  }

  /** Behind `call.ask`. Gives the call's new clearance. */
  askMidway(action: Action, clearance: Clearance, reason: string, inEveryMode = false): Clearance {
    this.pause.refuseIfPaused();
    const { kind } = clearance;
    if (kind === 'approved' || (kind === 'trusted' && !inEveryMode)) return clearance;
    return this.requireApproval(action, reason, 'step');
  }

  /** Behind `call.beforeNewWork`. Gives the call's new clearance. */
  admitNewWork(action: Action, clearance: Clearance): Clearance {
    if (clearance.kind !== 'repeat') return clearance;
    return this.requireApproval(action, clearance.question, 'call');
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

  private requireApproval(action: Action, reason: string, origin: ApprovalOrigin): Clearance {
    const binding = bindingOf(action);
    const { command } = binding;
    // Terminal input may finish a line that earlier calls began.
    const given = action.input as Record<string, unknown>;
    const isImplied = typeof command === 'string' && !Object.values(given).includes(command);
    const approval =
      this.approvals.findOpen(binding) ??
      this.create({ ...binding, reason, origin }, isImplied ? { command, ...given } : given);
    return this.settle(approval);
  }

  private settle(approval: Approval): Clearance {
    const { id, state, reason, origin } = approval;
    if (state === 'approved' && this.approvals.spend(approval)) return { kind: 'approved' };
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
  private repeatsApprovedCall(action: Action): boolean {
    return (
      this.idempotency.handleOf(action.fingerprint()) !== undefined &&
      this.approvals.wasSpent(bindingOf(action))
    );
  }

  private findOpen(action: Action): Approval | undefined {
    if (!this.approvals.anyOpen(action.grantId, action.tool)) return undefined;
    return this.approvals.findOpen(bindingOf(action));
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

function bindingOf(action: Action): Binding {
  return {
    grantId: action.grantId,
    tool: action.tool,
    fingerprint: action.fingerprint(),
    paths: action.paths.map(({ absolute }) => absolute),
    command: action.command?.(),
  };
}

/** False for most reads, which then skip the gate altogether. */
export function needsGate(isRead: boolean, { rules: { rules } }: Policy): boolean {
  return !isRead || rules.deny.length > 0 || rules.ask.length > 0;
}

function dialectOf(shell: string | undefined): Dialect {
  if (!shell) return process.platform === 'win32' ? 'powershell' : 'bash';
  return /^(pwsh|powershell)$/.test(programName(shell)) ? 'powershell' : 'bash';
}
