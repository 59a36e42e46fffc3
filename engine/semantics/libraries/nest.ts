import { defineLibrary } from './library';

const EVENT = { channel: 'nest event', via: 'event' } as const;
const PATTERN = { channel: 'nest pattern', via: 'queue' } as const;

export const nest = defineLibrary({
  name: 'nest',
  modules: {
    '@nestjs/common': '',
    '@nestjs/core': '',
    '@nestjs/testing': '',
    '@nestjs/event-emitter': '',
    '@nestjs/microservices': '',
    '@nestjs/schedule': '',
    '@nestjs/websockets': '',
  },
  api: {
    'HttpException|BadRequestException|UnauthorizedException|ForbiddenException|NotFoundException|ConflictException|InternalServerErrorException':
      { pure: true },
    'Logger#log|error|warn|debug|verbose': { logs: true },
    'Logger.log|error|warn|debug|verbose': { logs: true },
    Controller: { routing: 'controller' },
    'Get|Post|Put|Patch|Delete|Head|Options|All|Sse': { routing: 'route' },
    'NestFactory.create': { promise: true, returns: 'INestApplication#' },
    'INestApplication#setGlobalPrefix': { routing: 'global-prefix' },
    'INestApplication|ModuleRef|TestingModule#get': { gives: 'instance' },
    OnEvent: { receives: { ...EVENT, entry: 'listener' } },
    'EventEmitter2#emit|emitAsync': { sends: EVENT },
    'EventPattern|MessagePattern': { receives: { ...PATTERN, entry: 'listener' } },
    'ClientProxy#emit|send': { sends: PATTERN },
    'Cron|Interval|Timeout': { receives: { channel: 'schedule', via: 'queue', entry: 'job' } },
    SubscribeMessage: { receives: { channel: 'socket.io server', via: 'event', entry: 'listener' } },
  },
});
