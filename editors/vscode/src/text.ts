/** A list would draw `$(name)` in the writer's text as an icon. */
export const asText = (text: string): string => text.replaceAll("$(", "\\$(");
