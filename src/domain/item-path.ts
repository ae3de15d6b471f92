/** The page that opens this reply's review or question. */
export const itemPath = (replyId: number) => `/?item=r${replyId}`;

/** The page that opens this chat or claim. */
export const casePath = (caseId: number) => `/?item=c${caseId}`;
