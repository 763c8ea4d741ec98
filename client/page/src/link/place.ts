export function start(): void {}
export function choose(_tableId: string): void {}
export function sit(_name: string, _passphrase = ""): void {}
export function watch(_name: string, _passphrase = ""): void {}
export function leave(): void {}
export function takeSeatBack(): void {}
export function startOver(): void {}
export function moveTo(_address: string): boolean {
  return false;
}
