import manifest from '../../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

declare const SOURCE_DIGEST: string | undefined;

/** A hash of the sources, set by the build, so that no change to the analysis meets a stale cache. */
export const ANALYSER = typeof SOURCE_DIGEST === 'string' ? SOURCE_DIGEST : String(Date.now());
