/** Keeps what has been typed or opened, through unmounting and reloading, for as long as the tab. */
import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { tabStorage } from "../storage";

const ScopeContext = createContext("draft");

/** Keeps the drafts inside it apart from those of the same name elsewhere. */
export function DraftScope({ name, children }: { name: string; children: ComponentChildren }) {
  const scope = `${useContext(ScopeContext)}/${name}`;
  return (
    <ScopeContext.Provider key={scope} value={scope}>
      {children}
    </ScopeContext.Provider>
  );
}

/** Setting a draft to undefined discards it. */
export type SetDraft<T> = (next: T | undefined | ((now: T) => T | undefined)) => void;

/** Works like `useState`, but the value is stored under its name and scope, as JSON. */
export function useDraft<T>(name: string, initial: T): [T, SetDraft<T>] {
  const key = `${useContext(ScopeContext)}/${name}`;
  const [, setRevision] = useState(0);
  const current = () => tabStorage.read<T>(key) ?? initial;
  const set: SetDraft<T> = (next) => {
    tabStorage.write(key, next instanceof Function ? next(current()) : next);
    setRevision((revision) => revision + 1);
  };
  return [current(), set];
}

/** Gives a function that discards every draft in the named scope, which lies within this one. */
export function useDiscardDrafts(): (scope: string) => void {
  const outer = useContext(ScopeContext);
  return (scope) => tabStorage.removeAll(`${outer}/${scope}/`);
}
