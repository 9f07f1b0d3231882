import type { FastifyReply } from 'fastify';
import type { ComponentChildren, VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { baseStyles } from './styles.js';
import { pageTitle } from '../lib/page-title.js';

interface PageProps {
  title: string;
  children: ComponentChildren;
}

export function Document({
  title,
  head,
  children,
}: PageProps & { head?: ComponentChildren }): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{pageTitle(title)}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: baseStyles }} />
        {head}
      </head>
      <body>{children}</body>
    </html>
  );
}

export function Brand(): VNode {
  return (
    <div class="brand">
      <svg width="24" height="24" viewBox="0 0 24 24" aria-hidden="true">
        <path fill="currentColor" d="M2 3h4v3h4V3h4v3h4V3h4v19h-6v-6a4 4 0 0 0-8 0v6H2z" />
      </svg>
      Gatehouse
    </div>
  );
}

/** A page with one card, for a question or a message. */
export function CardPage({ title, children }: PageProps): VNode {
  return (
    <Document title={title}>
      <main class="solo">
        <Brand />
        <div class="card">{children}</div>
      </main>
    </Document>
  );
}

export function MessagePage({ title, children }: PageProps): VNode {
  return (
    <CardPage title={title}>
      <h1>{title}</h1>
      {children}
    </CardPage>
  );
}

export function sendPage(reply: FastifyReply, page: VNode, status = 200): FastifyReply {
  return reply
    .code(status)
    .header('cache-control', 'no-store')
    .type('text/html; charset=utf-8')
    .send(`<!doctype html>${renderToString(page)}`);
}
