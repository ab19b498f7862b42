// The part of One Works' adapter contract that this package uses.

import type { Event, Lists, Message, Overlay, ToolFilter } from '../generated/serve'

export type Env = Record<string, string | null | undefined>
export type Entry = Record<string, unknown>

export interface HostConfig {
  adapters?: { junie?: Entry }
  permissions?: Lists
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
  onEvent(event: HostEvent): void
}

export type HostMessage = Omit<Message, 'content' | 'role'> & { role: string; content: string | object[] }

export type HostEvent =
  | Exclude<Event, { type: 'message' | 'result' | 'stop' }>
  | { type: 'message'; data: HostMessage }
  | { type: 'stop'; data?: HostMessage }
  | { type: 'session_update'; data: object }
  | { type: 'interaction_request'; data: { id: string; payload: PermissionCard } }

export interface PermissionCard {
  sessionId: string
  kind: 'permission'
  question: string
  options: { label: string; value: string }[]
  permissionContext: {
    adapter: string
    currentMode?: string
    reasons: string[]
    scope: 'tool'
    subjectLabel: string
    subjectKey?: string
    subjectLookupKeys?: string[]
    projectConfigPath?: string
  }
}

/** A control of the host's settings form. */
export interface FormField {
  path: string[]
  type: 'string' | 'number' | 'boolean' | 'string[]' | 'select' | 'json'
  label?: string
  description?: string
  placeholder?: string
  /** What the control shows while the key is not set. It is not saved. */
  defaultValue?: unknown
  options?: { value: string; label?: string }[]
}

export type InputEvent = { type: 'message'; content: string | Entry[] } | { type: 'interrupt' } | { type: 'stop' }

export interface SessionHandle {
  pid: number | undefined
  emit(event: InputEvent): void
  respondInteraction(id: string, data: string | string[]): void
  stop(): void
  kill(): void
}

/** `@oneworks/hooks`. */
export interface HooksPackage {
  callHook(event: string, input: object, env: Env): Promise<unknown>
  prewarmPersistentHookWorker?(env: Env, cwd: string): unknown
}
