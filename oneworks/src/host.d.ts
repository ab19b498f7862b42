// The part of One Works' adapter contract that this package uses.

import type { Event, Overlay, ToolFilter } from '../generated/serve'

export type Env = Record<string, string | null | undefined>
export type Entry = Record<string, unknown>

export interface HostConfig {
  adapters?: { junie?: Entry }
}

/** What `./cli-prepare` gets. */
export interface BaseContext {
  cwd: string
  env: Env
  configs?: (HostConfig | undefined)[]
  configState?: { mergedConfig?: HostConfig }
  logger?: { info?(...parts: unknown[]): void; warn?(...parts: unknown[]): void }
}

export interface Context extends BaseContext {
  cache: { get(key: string): Promise<unknown>; set(key: string, value: unknown): Promise<unknown> }
  assets?: { hookPlugins?: unknown[] }
}

export interface QueryOptions {
  type: 'create' | 'resume'
  sessionId: string
  runtime?: string
  mode?: 'stream' | 'direct'
  description?: string
  model?: string
  effort?: string
  systemPrompt?: string
  permissionMode?: string
  extraOptions?: string[]
  tools?: ToolFilter
  assetPlan?: { mcpServers?: Entry; overlays?: Overlay[]; diagnostics?: unknown[] }
  onEvent(event: Event): void
}

export type InputEvent = { type: 'message'; content: string | Entry[] } | { type: 'interrupt' } | { type: 'stop' }

export interface SessionHandle {
  pid: number | undefined
  emit(event: InputEvent): void
  stop(): void
  kill(): void
}

/** `@oneworks/hooks`. */
export interface HooksPackage {
  callHook(event: string, input: object, env: Env): Promise<unknown>
  prewarmPersistentHookWorker?(env: Env, cwd: string): unknown
}
