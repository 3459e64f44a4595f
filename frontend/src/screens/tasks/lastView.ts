const key = "agentco.tasks.view";

/** The view of the tasks that was chosen last in this browser. */
export const lastView = () => localStorage.getItem(key);

export const rememberView = (view: string) => localStorage.setItem(key, view);
