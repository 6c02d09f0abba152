/** Finds the control that a refusal is about, and words the refusal with that control's label. */
import { Refusal } from "../../../client";
import { messageOf, sentence, withoutPath } from "../../wording";
import { FieldError } from "./fields";

export interface FormProblem {
  /** The name of the control at fault, if the form has one. */
  name?: string;
  message: string;
}

/** Describes what went wrong, and brings the control at fault into view. */
export function locate(error: unknown, form: HTMLFormElement): FormProblem {
  const path = error instanceof Refusal || error instanceof FieldError ? error.field : null;
  const control = path ? controlAt(path, form) : undefined;
  if (!path || !control) return { message: messageOf(error) };
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(control);
  control.focus();
  const label = control.labels?.[0]?.textContent ?? "";
  const problem = withoutPath((error as Error).message, path);
  // One of several weapons is not plain from the form, so the server's names for it stay.
  const named = error instanceof Refusal && /\bweapons\[/.test(path);
  const message = named ? problem : labelled(problem, label);
  return { name: control.name, message: sentence(withOwner(message, control)) };
}

/** Starts a problem at its label. The names that the server puts first are plain from the form. */
function labelled(problem: string, label: string): string {
  const parts = problem.split(": ");
  const own = `${label.toLowerCase()} `;
  const at = parts.findIndex((part) => `${part.toLowerCase()} `.startsWith(own));
  return at < 0 ? `${label}: ${problem}` : label + parts.slice(at).join(": ").slice(label.length);
}

/** Says whose weapon a problem is about, since its row lies far below the fighter's name. */
function withOwner(message: string, control: HTMLInputElement): string {
  const row = control.closest(".records")?.closest<HTMLElement>("[data-prefix]");
  const name = row && control.form && new FormData(control.form).get(`${row.dataset.prefix}name`);
  return name && !message.includes(`${name}`) ? `For ${name}. ${sentence(message)}` : message;
}

/** Finds the control for a path. A list's rows carry their `data-path` and `data-prefix`. */
function controlAt(path: string, form: HTMLFormElement): HTMLInputElement | undefined {
  let name = path.replace(/^command\./, "");
  for (const { dataset } of form.querySelectorAll<HTMLElement>("[data-path]")) {
    if (name.startsWith(`${dataset.path}.`))
      name = name.replace(`${dataset.path}.`, dataset.prefix ?? "");
  }
  // The path may go on into the value, as with `sheet.armour.4` or `bands[2]`.
  const holds = (control: HTMLInputElement) =>
    [name, name.replace(/^options\./, "")].some(
      (whole) =>
        whole.startsWith(control.name) && /^($|[.[])/.test(whole.slice(control.name.length)),
    );
  return [...form.querySelectorAll<HTMLInputElement>("[name]:not([type=hidden])")].find(holds);
}
