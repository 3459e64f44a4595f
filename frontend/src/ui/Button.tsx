import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const variants = {
  primary: "bg-action text-on-action enabled:hover:brightness-110 focus-visible:outline-offset-2",
  secondary: "border border-edge bg-raised enabled:hover:bg-hover",
  quiet: "text-muted enabled:hover:bg-hover enabled:hover:text-ink",
};

interface Props extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  icon?: LucideIcon;
}

/** A button with only an icon needs an aria-label. */
export function Button({ variant = "secondary", icon: Icon, className, children, ...props }: Props) {
  return (
    <button
      type="button"
      data-button={variant}
      className={clsx(
        "inline-flex h-7 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium disabled:opacity-50",
        children ? "px-2.5" : "w-7",
        variants[variant],
        className,
      )}
      {...props}
    >
      {Icon && <Icon aria-hidden className="size-3.5 shrink-0" />}
      {children}
    </button>
  );
}
