const authors: Record<string, string> = { user: "You", system: "Agentco" };

/** Whether a comment was written on GitHub. Its authorName is then a login there. */
export const isFromGitHub = (author: string) => author.startsWith("github:");

/** The name to show for whoever wrote a message or a comment, saved a document or attached a file. */
export const authorOf = ({ author, authorName }: { author: string; authorName: string }) =>
  isFromGitHub(author) ? `${authorName || "Someone"} on GitHub` : (authors[author] ?? authorName);
