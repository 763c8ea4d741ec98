/** The kinds of button. */

import type { ButtonHTMLAttributes } from "preact";
import { Icon, type IconName } from "../art/icons";
import { openSheet, type SheetName } from "../state/screen";

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon?: IconName;
  opens?: SheetName;
}

export function Button({ icon, opens, children, class: kind = "button", ...rest }: Props) {
  const opener = opens && { "data-opens": opens, "aria-haspopup": "dialog" as const, onClick: () => openSheet(opens) };
  return (
    <button type="button" class={kind} {...opener} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { label: string }) {
  return <Button class="round" aria-label={label} title={label} {...rest} />;
}
