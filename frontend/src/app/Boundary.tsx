import { Component, type ReactNode } from "react";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/States";

/** Keeps a screen that fails to load or to draw from blanking the rest. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return <Failure title="Could not show this screen" error={error} action={reload} />;
  }
}
