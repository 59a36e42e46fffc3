import { testCases } from './cases';

testCases('unreleased-subscription', {
  firm: {
    'a listener removed with a new bound function': `
      export class Menu {
        close() { this.open = false; }
        mount() { window.addEventListener('click', this.close.bind(this)); }
        unmount() {
          window.removeEventListener('click', this.close.bind(this)); // !
        }
      }`,
  },
  leads: {
    'an effect that listens to the window': `
      import { useEffect } from 'react';
      export function useWidth(setWidth) {
        useEffect(() => {
          window.addEventListener('resize', () => setWidth(window.innerWidth)); // !
        }, [setWidth]);
      }`,
    'an effect that starts an interval': `
      import { useEffect } from 'react';
      export function useTick(tick) {
        useEffect(() => {
          setInterval(tick, 1000); // !
        }, [tick]);
      }`,
    'a class component with no unmount': `
      import { Component } from 'react';
      export class Clock extends Component {
        componentDidMount() {
          setInterval(() => this.forceUpdate(), 1000); // !
        }
      }`,
  },
  harmless: {
    'an effect with a clean-up': `
      import { useEffect } from 'react';
      export function useTick(tick) {
        useEffect(() => {
          const timer = setInterval(tick, 1000);
          return () => clearInterval(timer);
        }, [tick]);
      }`,
    'an abort signal': `
      import { useEffect } from 'react';
      export function useResize(onResize, signal) {
        useEffect(() => {
          window.addEventListener('resize', onResize, { signal });
        }, [onResize, signal]);
      }`,
    'a one-shot listener': `
      import { useEffect } from 'react';
      export function useLoad(onLoad) {
        useEffect(() => {
          window.addEventListener('load', onLoad, { once: true });
        }, [onLoad]);
      }`,
    'an object created inside the effect': `
      import { useEffect } from 'react';
      export function usePreload(url, onLoad) {
        useEffect(() => {
          const image = new Image();
          image.addEventListener('load', onLoad);
          image.src = url;
        }, [url, onLoad]);
      }`,
    'a listener that is removed by its stored function': `
      export class Menu {
        mount() {
          this.onClick = () => (this.open = false);
          window.addEventListener('click', this.onClick);
        }
        unmount() { window.removeEventListener('click', this.onClick); }
      }`,
  },
});
