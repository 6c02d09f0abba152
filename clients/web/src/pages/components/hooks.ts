import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Loaded<T> {
  /** This is the last answer, which stays while the next is on its way. */
  value?: T;
  error?: unknown;
  loading: boolean;
}

/** Loads again when `key` changes: one request at a time, and always the latest in the end. */
export function useLoaded<T>(load: () => Promise<T>, key: unknown): Loaded<T> {
  const [result, setResult] = useState<{ key: unknown; value?: T; error?: unknown }>();
  const busy = useRef(false);
  const settled = !!result && result.key === key;
  useEffect(() => {
    if (busy.current || settled) return;
    busy.current = true;
    load()
      .then((value) => ({ key, value }))
      .catch((error) => ({ key, error }))
      .then((outcome) => {
        busy.current = false;
        setResult(outcome);
      });
  });
  return { value: result?.value, error: settled ? result.error : undefined, loading: !settled };
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = title), [title]);
}

export function useRedraw(): () => void {
  const [, setCount] = useState(0);
  return useRef(() => setCount((count) => count + 1)).current;
}

/** Gives a ref for an element that does not shrink until `key` changes, so its neighbours stay put. */
export function useHeldHeight<T extends HTMLElement>(key: unknown) {
  const ref = useRef<T>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const hold = () => (element.style.minHeight = `${element.getBoundingClientRect().height}px`);
    const observer = new ResizeObserver(hold);
    observer.observe(element);
    // A height that was needed at one width is wrong at another.
    let width = innerWidth;
    const release = () => {
      if (width === innerWidth) return;
      width = innerWidth;
      element.style.minHeight = "";
      hold();
    };
    addEventListener("resize", release);
    return () => {
      removeEventListener("resize", release);
      observer.disconnect();
      element.style.minHeight = "";
    };
  }, [key]);
  return ref;
}
