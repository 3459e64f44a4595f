import { useEffect, useState } from "react";

/** Whether a wait has lasted so long that the person should be told. */
export function useLate(waiting: boolean, patienceMs = 2000) {
  const [late, setLate] = useState(false);
  useEffect(() => {
    if (!waiting) return;
    const timer = setTimeout(setLate, patienceMs, true);
    return () => {
      clearTimeout(timer);
      setLate(false);
    };
  }, [waiting, patienceMs]);
  return waiting && late;
}
