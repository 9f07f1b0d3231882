import type { VNode } from 'preact';
import type { Gate } from '../../../calls/gate.js';
import type { Settings } from '../../../config/settings.js';
import type { HealthResult } from '../../../health/registry.js';
import type { Journal } from '../../../journal/journal.js';
import type { Redactor } from '../../../journal/redactor.js';
import type { OAuthParts } from '../../../oauth/parts.js';
import type { PolicyFile } from '../../../policy/policy-file.js';
import type { Database } from '../../../store/database.js';
import type { PolicyEditor } from '../../settings/policy-editor.js';

export interface DashboardParts {
  settings: Settings;
  database: Database;
  journal: Journal;
  redactor: Redactor;
  gate: Gate;
  oauth: OAuthParts;
  policy: PolicyFile;
  editor: PolicyEditor;
}

export interface ViewContext extends DashboardParts {
  query: unknown;
  /** Gets `/api/<path>`. The pages of other features are built on their JSON alone. */
  read: <Answer>(path: string) => Promise<Answer>;
  recentHealth: () => Promise<HealthResult[]>;
}

export interface Page {
  title: string;
  subtitle?: string;
  body: VNode;
  /** True for a page that is costly to make, and so is not refreshed by itself. */
  isStill?: boolean;
}

export type View = (context: ViewContext, id: string) => Page | Promise<Page>;
