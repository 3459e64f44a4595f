/** Where the app listens, and the token that it accepts. */
export interface Access {
  url: string;
  token: string;
}

/** The methods of Bridge in app/desktop. */
interface Bridge {
  Connect(): Promise<Access>;
  Show(): Promise<void>;
  OpenLink(url: string): Promise<void>;
  ChooseFolder(): Promise<string>;
  SaveFile(name: string, base64: string): Promise<void>;
}

declare global {
  var go: { desktop?: { Bridge?: Bridge } } | undefined;
}

/** What the window adds to the page. It is undefined in a browser. */
export const bridge = globalThis.go?.desktop?.Bridge;
