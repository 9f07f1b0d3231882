interface Challenge {
  issuer: string;
  scopes: readonly string[];
  error?: 'invalid_token' | 'insufficient_scope';
}

const DESCRIPTIONS = {
  invalid_token: 'The access token is expired, revoked or not for this server',
  insufficient_scope: 'This call needs a scope that was not granted',
};

/** The value of `WWW-Authenticate`, which tells a client where and what to ask for. */
export function bearerChallenge({ issuer, scopes, error }: Challenge): string {
  const parameters = [
    `resource_metadata="${issuer}/.well-known/oauth-protected-resource/mcp"`,
    `scope="${scopes.join(' ')}"`,
  ];
  if (error) parameters.push(`error="${error}"`, `error_description="${DESCRIPTIONS[error]}"`);
  return `Bearer ${parameters.join(', ')}`;
}
