import { testCases } from './cases';

testCases('conditional-hook', {
  firm: {
    'a hook after a return that state decides': `
      import { useEffect, useState } from 'react';
      export function Panel() {
        const [open, setOpen] = useState(false);
        if (!open) return null;
        useEffect(() => setOpen(true), []); // !
        return 1;
      }`,
    'a hook after a return while a query loads': `
      import * as React from 'react';
      import useSWR from 'swr';
      export function Rows() {
        const { data } = useSWR('/rows');
        const empty = !data;
        if (empty) return null;
        return React.useMemo(() => data.length, [data]); // !
      }`,
  },
  unproven: {
    'a last hook in Preact, which does not count them': `
      import { useCallback, useState } from 'preact/hooks';
      export function Panel() {
        const [open, setOpen] = useState(false);
        if (!open) return <a onClick={() => setOpen(true)} />;
        const close = useCallback(() => setOpen(false), []);
        return <a onClick={close} />;
      }`,
    'state that nothing sets': `
      import { useRef, useState } from 'react';
      export function Tab() {
        const [shown, setShown] = useState(true);
        if (!shown) return null;
        return useRef(0).current;
      }`,
    'a hook in each branch': `
      import { useMemo, useState } from 'react';
      export function useWidth() {
        const [wide, setWide] = useState(true);
        return [wide ? useMemo(() => 2, []) : useMemo(() => 1, []), setWide];
      }`,
    'a property, which may never change': `
      import { useState } from 'react';
      export function Field({ hidden }) {
        if (hidden) return null;
        return useState('')[0];
      }`,
  },
  harmless: {
    'a test of the platform': `
      import { useState } from 'react';
      import { Platform } from 'react-native';
      export function useVolume() {
        if (Platform.isTV) return null;
        return useState(1);
      }`,
    'a throw, a context and a return inside a callback': `
      import { useContext, useEffect, useState } from 'react';
      export function Field({ context }) {
        const [value, setValue] = useState();
        useEffect(() => {
          if (value) return;
          setValue(1);
        });
        if (!context) throw new Error('No context');
        useEffect(() => {});
        return value ? useContext(context) : null;
      }`,
  },
});
