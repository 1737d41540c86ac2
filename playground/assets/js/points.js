// Movement points: what the character may spend in each turn of a game.

/** What is left in this turn. @param {Rules} rules */
export const pointsLeft = ({ points, spent }) => Math.max(0, points - spent);

/** The query field `movement_points`, if the rules have any. @param {Rules} rules */
export function movementPoints(rules) {
  const { points, spent, anyStep } = rules;
  if (!points) return undefined;
  return { per_turn: points, left: spent ? pointsLeft(rules) : undefined, last_step: anyStep ? "any" : undefined };
}
