import { defineLibrary } from './library';
import { VERBS } from './wiring';

export const angular = defineLibrary({
  name: 'angular',
  modules: { '@angular/core': '', '@angular/core/testing': '', '@angular/common/http': '' },
  api: {
    inject: { gives: 'instance' },
    'Injector|EnvironmentInjector#get': { gives: 'instance' },
    'TestBed.inject': { gives: 'instance' },
    'Component|Directive': { receives: { channel: 'element', via: 'template', name: { keys: ['selector'] } } },
    Pipe: { receives: { channel: 'pipe', via: 'template', name: { keys: ['name'] }, method: 'transform' } },
    [`HttpClient#${VERBS}|request`]: { http: 'request' },
  },
});
