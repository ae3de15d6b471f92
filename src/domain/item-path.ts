/** The page that opens this reply's review or question. */
export const itemPath = (replyId: number) => `/?item=r${replyId}`;
