import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { z, ZodError } from 'zod';
import { Brand } from '../../../pages/layout.js';
import { Failure } from '../../../platform/failure.js';
import { version } from '../../../platform/install.js';
import { explainError } from '../../../platform/system-errors.js';
import { accessView } from './access.js';
import { activityView } from './activity.js';
import { approvalView } from './approvals.js';
import { changesView, changeView, checkpointsView, checkpointView } from './changes.js';
import type { Page, View, ViewContext } from './context.js';
import { jobsView, jobView } from './jobs.js';
import { overviewView } from './overview.js';
import { Action, Empty, Time } from './parts.js';
import { settingsView } from './settings.js';
import { tasksView, taskView } from './tasks.js';

const SECTIONS = ['Overview', 'Activity', 'Jobs', 'Tasks', 'Access', 'Settings'] as const;
type Section = (typeof SECTIONS)[number];

interface Route {
  section: Section;
  all: View;
  /** For an address that goes on with an id. */
  one?: View;
}

/** By the first part of the address. */
const ROUTES = new Map<string, Route>([
  ['', { section: 'Overview', all: overviewView }],
  ['approvals', { section: 'Overview', all: overviewView, one: approvalView }],
  ['activity', { section: 'Activity', all: activityView }],
  ['changes', { section: 'Activity', all: changesView, one: changeView }],
  ['checkpoints', { section: 'Activity', all: checkpointsView, one: checkpointView }],
  ['jobs', { section: 'Jobs', all: jobsView, one: jobView }],
  ['tasks', { section: 'Tasks', all: tasksView, one: taskView }],
  ['access', { section: 'Access', all: accessView }],
  ['settings', { section: 'Settings', all: settingsView }],
]);

interface RenderedView {
  title: string;
  html: string;
  isLive: boolean;
}

export async function renderView(path: string, context: ViewContext): Promise<RenderedView> {
  const [name = '', id = ''] = path.split('/');
  const route = ROUTES.get(name);
  const page = await makePage(id ? route?.one : route?.all, context, encodeURIComponent(id));
  const waiting =
    context.gate.approvals.waiting().length + context.oauth.pending.waitingPins().length;
  const pausedSince = context.gate.pause.since();
  const list = id && route?.one ? name : undefined;
  return {
    title: `${waiting > 0 ? `(${waiting}) ` : ''}${page.title} · Gatehouse`,
    html: renderToString(
      <Frame {...{ page, list, waiting, pausedSince }} section={route?.section} />,
    ),
    isLive: !page.isStill,
  };
}

async function makePage(view: View | undefined, context: ViewContext, id: string): Promise<Page> {
  try {
    if (!view) throw new Failure('not_found', 'The dashboard has no such page.');
    return await view(context, id);
  } catch (error) {
    const problem =
      error instanceof ZodError ? z.prettifyError(error) : explainError(error)?.message;
    if (!problem) throw error;
    return {
      title: 'Nothing to show',
      body: <Empty title="This page cannot be shown">{problem}</Empty>,
    };
  }
}

interface FrameProps {
  page: Page;
  section: Section | undefined;
  /** For the page of one thing, the list that it is from. */
  list: string | undefined;
  waiting: number;
  pausedSince: number | undefined;
}

function Frame({ page, section, list, waiting, pausedSince }: FrameProps): VNode {
  return (
    <>
      <header class="top">
        <div class="wrap">
          <Brand />
          <div class="buttons">
            {pausedSince === undefined ? (
              <Action api="POST /api/pause">Pause all calls</Action>
            ) : (
              <Action api="POST /api/resume" done="Calls run again." look="primary">
                Resume
              </Action>
            )}
          </div>
          <nav aria-label="Sections">
            {SECTIONS.map((name) => (
              <a
                href={name === 'Overview' ? '/dashboard' : `/dashboard/${name.toLowerCase()}`}
                aria-current={name === section ? 'page' : undefined}
              >
                {name}
                {name === 'Overview' && waiting > 0 && (
                  <span class="count">
                    {waiting}
                    <span class="unseen"> waiting</span>
                  </span>
                )}
              </a>
            ))}
          </nav>
        </div>
        <div role="status">
          {pausedSince !== undefined && (
            <p class="paused">
              <strong>Paused</strong> <Time at={pausedSince} />. Every call is refused until you
              resume. Running jobs go on.
            </p>
          )}
        </div>
      </header>
      <main class="wrap">
        <div class="heading">
          {list && (
            <a class="back small" href={`/dashboard/${list}`}>
              All {list}
            </a>
          )}
          <h1 tabIndex={-1}>{page.title}</h1>
          {page.subtitle && <p class="muted">{page.subtitle}</p>}
        </div>
        {page.body}
      </main>
      <footer class="wrap muted">
        <span>Gatehouse {version}</span>
        <Action api="DELETE /api/dashboard/sessions" look="quiet">
          Sign out all browsers
        </Action>
      </footer>
    </>
  );
}
