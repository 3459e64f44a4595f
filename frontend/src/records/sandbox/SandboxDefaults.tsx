import { useSandbox } from "./queries";

/** What every sandbox allows, folded. */
export function SandboxDefaults() {
  const hosts = useSandbox().data?.hosts ?? [];
  return (
    <details className="text-muted text-sm">
      <summary className="w-fit cursor-pointer rounded hover:text-ink">What every sandbox allows</summary>
      <p className="mt-1">
        An agent writes its folder and its caches. It reads the system and your toolchains. It reaches its model and
        these package registries:
      </p>
      <p className="wrap-anywhere mt-1 font-mono">{hosts.join(", ")}</p>
    </details>
  );
}
