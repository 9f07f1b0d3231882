import type { OAuthClientProvider, OAuthDiscoveryState } from '@modelcontextprotocol/client';

type ClientInformation = Awaited<ReturnType<OAuthClientProvider['clientInformation']>>;
type Tokens = Awaited<ReturnType<OAuthClientProvider['tokens']>>;

/** What the SDK's OAuth code needs to store, kept in memory. */
export class MemoryProvider implements OAuthClientProvider {
  authorizationUrl?: URL;
  readonly clientMetadata: OAuthClientProvider['clientMetadata'];
  private information: ClientInformation;
  private savedTokens: Tokens;
  private discovery?: OAuthDiscoveryState;
  private verifier = '';

  constructor(
    name: string,
    readonly redirectUrl: string,
  ) {
    this.clientMetadata = {
      client_name: name,
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    };
  }

  clientInformation(): ClientInformation {
    return this.information;
  }

  saveClientInformation(information: ClientInformation): void {
    this.information = information;
  }

  tokens(): Tokens {
    return this.savedTokens;
  }

  saveTokens(tokens: Tokens): void {
    this.savedTokens = tokens;
  }

  discoveryState(): OAuthDiscoveryState | undefined {
    return this.discovery;
  }

  saveDiscoveryState(state: OAuthDiscoveryState): void {
    this.discovery = state;
  }

  codeVerifier(): string {
    return this.verifier;
  }

  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }

  redirectToAuthorization(url: URL): void {
    this.authorizationUrl = url;
  }
}
