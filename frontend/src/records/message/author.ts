const authors: Record<string, string> = { user: "You", system: "Agentco" };

/** The name to show for whoever wrote a message or a comment, saved a document or attached a file. */
export const authorOf = ({ author, authorName }: { author: string; authorName: string }) =>
  authors[author] ?? authorName;
