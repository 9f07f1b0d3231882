import { ApiError } from './api.js';

let timer: number | undefined;

export function toast(message: string, isError = false): void {
  const element = document.querySelector('#toast');
  if (!element) return;
  element.textContent = message;
  element.className = isError ? 'error' : '';
  clearTimeout(timer);
  timer = setTimeout(() => (element.textContent = ''), isError ? 20_000 : 4000);
}

export function toastError(error: unknown): void {
  const unanswered = 'Gatehouse did not answer. Check the result before you try again.';
  toast(error instanceof ApiError ? error.message : unanswered, true);
}
