import { toJsonSchema } from '@valibot/to-json-schema';
import { wholeLaunchFile } from './schema.ts';

/** The JSON Schema with which editors complete and check launch files. */
export function launchFileJsonSchema(): object {
  const { $schema, ...schema } = toJsonSchema(wholeLaunchFile());
  return { $schema, title: 'wave64 launch file', ...schema };
}
